# Short single sentences without commas: greetings, です/ます, questions, long vowels, numerals.
- id: hello
  text: こんにちは。
- id: morning
  text: おはようございます。
- id: thanks
  text: いつもありがとう。
- id: farewell
  text: 気をつけて帰ってくださいね。
- id: weather
  text: 今日はいい天気です。
- id: confirm
  text: すぐに確認いたします。
- id: question
  text: 何か質問はありますか。
- id: invitation
  text: 一緒に始めましょう。
- id: coffee
  text: 私の好きな飲み物はコーヒー。
- id: time
  text: 次の電車は3時に出ます。
- id: price
  text: 料金は五百円です。
- id: geminate
  text: 宿題がやっと終わった。
