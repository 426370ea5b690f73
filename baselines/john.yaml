# Written by `pytest --voices-update`.
features: 1
format: 1
recognizer: small
styles:
  neutral:
    freedom: 24
    measure: prosody
    probes:
      coffee:
        features: {brightness: -12.22, dynamics: 4.48, ending: 0.07, loudness: -17.68, pace: 199.81, pitch: -2.23, range: 3.7, softness: -2.62}
        takes: 3
        text: Would you like some more coffee?
        timbre: [12.7, 0.6, 1.3, 1.5, -2.2, 0.2, -0.3, -1.2, 0.0, 0.2, 0.4, -0.3, -0.3, -0.2, -0.2, -0.3, -0.3, -0.3, -0.3, -0.3, -0.1, 0.1, -0.4, 0.1]
      confirm:
        features: {brightness: -13.72, dynamics: 5.2, ending: 0.12, loudness: -15.42, pace: 186.08, pitch: 7.46, range: 13.43, softness: -2.26}
        takes: 3
        text: I will check that for you.
        timbre: [9.4, 2.8, 0.9, 0.3, -2.8, -0.5, -0.8, 0.0, -0.3, -0.6, -0.6, -0.2, -0.7, 0.2, -0.5, -0.9, -0.1, -0.7, -0.2, -0.4, 0.1, -0.3, 0.0, -0.1]
      farewell:
        features: {brightness: -9.83, dynamics: 5.68, ending: 0.12, loudness: -19.24, pace: 164.1, pitch: 0.95, range: 11.05, softness: -2.02}
        takes: 3
        text: Have a safe trip home.
        timbre: [10.4, 0.6, 2.3, 1.3, -2.3, -0.3, -0.4, 0.1, 0.3, -0.1, 0.4, -0.5, 0.2, 0.0, -0.4, -0.4, -0.2, -0.3, -0.1, -0.1, -0.2, 0.1, 0.0, -0.1]
      hello:
        features: {brightness: -13.97, dynamics: 5.49, ending: 0.16, loudness: -14.91, pace: 182.28, pitch: 8.23, range: 5.49, softness: -6.08}
        takes: 3
        text: Hello there.
        timbre: [10.4, 3.5, -0.6, -1.4, -2.2, 0.7, -1.3, -1.2, -0.4, 0.7, -0.1, 0.3, -0.6, -0.5, -0.6, -0.7, 0.3, -1.1, 0.3, -0.5, -0.4, 0.0, -0.2, -0.5]
      invitation:
        features: {brightness: -9.62, dynamics: 4.64, ending: 0.09, loudness: -20.73, pace: 163.32, pitch: -2.18, range: 4.03, softness: -3.38}
        takes: 3
        text: Are you ready to go?
        timbre: [9.4, 1.2, 2.6, 0.9, -2.5, 0.0, -0.5, -0.2, 0.3, -0.6, 0.5, -0.6, -0.4, 0.1, 0.1, -0.5, -0.1, -0.2, -0.3, -0.4, 0.2, -0.1, -0.3, 0.1]
      morning:
        features: {brightness: -13.64, dynamics: 5.6, ending: 0.09, loudness: -16.15, pace: 176.85, pitch: 0.73, range: 5.89, softness: -0.17}
        takes: 3
        text: Good morning everyone.
        timbre: [13.0, 1.9, 2.5, 1.7, -2.8, 0.2, -0.8, 0.1, -0.4, 0.4, 0.0, -0.1, -0.2, 0.3, -0.4, -0.5, -0.2, -0.5, 0.2, -0.2, 0.3, 0.0, 0.1, 0.0]
      price:
        features: {brightness: -11.97, dynamics: 5.79, ending: 0.12, loudness: -19.01, pace: 170.52, pitch: 0.76, range: 7.55, softness: -2.11}
        takes: 3
        text: Your total is fifteen dollars.
        timbre: [10.1, 2.1, 3.4, 0.2, -2.8, 0.0, -0.3, -0.7, -0.1, 0.3, -0.3, 0.1, 0.0, 0.0, -0.3, -0.4, -0.2, -0.5, 0.0, -0.1, 0.2, -0.1, 0.0, -0.1]
      question:
        features: {brightness: -9.57, dynamics: 4.38, ending: 0.05, loudness: -19.64, pace: 197.98, pitch: -0.37, range: 4.91, softness: -0.58}
        takes: 3
        text: Do you have any questions?
        timbre: [7.5, 1.5, 5.3, 1.9, -3.3, -0.5, -1.2, 0.1, 0.3, -1.0, 0.8, -0.6, -0.3, 0.3, 0.1, -0.7, 0.1, -0.3, -0.3, -0.4, 0.4, -0.1, 0.0, 0.0]
      stop:
        features: {brightness: -12.69, dynamics: 5.42, ending: 0.09, loudness: -16.2, pace: 215.03, pitch: -0.32, range: 9.26, softness: -1.12}
        takes: 3
        text: Please wait a moment.
        timbre: [10.1, 2.4, 3.5, 2.1, -2.8, -0.8, -1.0, -0.4, -0.7, 0.1, 0.6, -0.3, -0.1, 0.2, -0.7, -0.2, -0.1, -0.6, 0.0, -0.2, -0.1, 0.2, 0.0, -0.2]
      thanks:
        features: {brightness: -11.81, dynamics: 5.09, ending: 0.12, loudness: -19.09, pace: 216.15, pitch: -0.85, range: 9.0, softness: -2.51}
        takes: 3
        text: Thank you for calling.
        timbre: [10.0, 2.4, 1.7, 0.0, -2.0, -0.3, 0.4, 0.2, -0.1, -0.4, 0.5, -0.3, -0.2, 0.0, -0.4, -0.2, -0.3, -0.3, 0.2, -0.3, -0.1, 0.0, -0.1, -0.1]
      time:
        features: {brightness: -13.19, dynamics: 3.94, ending: 0.09, loudness: -16.81, pace: 215.7, pitch: 2.05, range: 5.28, softness: 1.1}
        takes: 3
        text: The next train leaves in 20 minutes.
        timbre: [8.9, 2.9, 4.8, 1.6, -2.9, -0.6, -0.7, 0.8, -0.8, 0.0, 0.2, -0.6, 0.1, 0.3, -0.4, -0.4, 0.2, -0.8, 0.4, -0.2, 0.2, 0.1, 0.0, -0.2]
      weather:
        features: {brightness: -10.56, dynamics: 4.35, ending: 0.07, loudness: -17.05, pace: 208.42, pitch: 1.5, range: 6.4, softness: -2.32}
        takes: 3
        text: The weather is nice today.
        timbre: [8.6, 1.4, 2.3, 1.2, -2.3, -1.1, -1.1, 1.4, -0.1, 0.2, 0.1, -0.3, -0.2, 0.2, -0.4, -0.6, 0.4, -0.7, 0.1, -0.1, 0.3, -0.2, 0.3, -0.2]
    spread: {brightness: 0.787, dynamics: 0.402, ending: 0.02, loudness: 0.951, pace: 5.795, pitch: 0.845, range: 1.272, softness: 0.864, timbre: 0.588}
