# Kanji with several readings, of which the sentence allows one. Each reading is an assertion.
- id: enough
  text: 十分に休んでください。
  reading: じゅうぶんにやすんでください。
- id: all-day
  text: 一日中本を読みました。
  reading: いちにちじゅうほんをよみました。
- id: wind
  text: 今朝は風が強いです。
  reading: けさはかぜがつよいです。
- id: held
  text: 昨年は式典を行った。
  reading: さくねんはしきてんをおこなった。
- id: skilful
  text: 妹は歌が上手です。
  reading: いもうとはうたがじょうずです。
- id: popular
  text: いちばん人気の商品です。
  reading: いちばんにんきのしょうひんです。
- id: market
  text: 株式市場が動いています。
  reading: かぶしきしじょうがうごいています。
- id: open
  text: 本を開いてください。
  reading: ほんをひらいてください。
