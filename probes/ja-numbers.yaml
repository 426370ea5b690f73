# Dates, counters and prices, whose sounds change with the number. Each reading is an assertion.
- id: november
  text: 発売は11月です。
  reading: はつばいはじゅういちがつです。
- id: april-first
  text: 4月1日から始まります。
  reading: しがつついたちからはじまります。
- id: twentieth
  text: 今月の20日に届きます。
  reading: こんげつのはつかにとどきます。
- id: bottles
  text: 水を3本買いました。
  reading: みずをさんぼんかいました。
- id: animals
  text: 子犬が6匹います。
  reading: こいぬがろっぴきいます。
- id: people
  text: 2人で予約しました。
  reading: ふたりでよやくしました。
- id: four-oclock
  text: 午後4時に戻ります。
  reading: ごごよじにもどります。
- id: price
  text: お会計は3800円です。
  reading: おかいけいはさんぜんはっぴゃくえんです。
