# Short single sentences without commas: greetings, weak endings, questions, long vowels, numerals.
- id: hello
  text: Hello there.
- id: morning
  text: Good morning everyone.
- id: thanks
  text: Thank you for calling.
- id: farewell
  text: Have a safe trip home.
- id: weather
  text: The weather is nice today.
- id: confirm
  text: I will check that for you.
- id: question
  text: Do you have any questions?
- id: invitation
  text: Are you ready to go?
- id: coffee
  text: Would you like some more coffee?
- id: time
  text: The next train leaves in 20 minutes.
- id: price
  text: Your total is fifteen dollars.
- id: stop
  text: Please wait a moment.
