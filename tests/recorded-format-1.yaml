# Written by `pytest --voices-update`.
features: 1
format: 1
recognizer: small
styles:
  joy:
    distance: 3.013
    freedom: 4
    measure: prosody
    probes:
      farewell:
        features: {brightness: -11.25, dynamics: 4.78, ending: 0.08, loudness: -24.26, pace: 213.22, pitch: 24.22, range: 8.31, softness: -18.59}
        takes: 3
        text: 気をつけて帰ってくださいね。
        timbre: [3.6, -3.1, -1.6, -5.8, -3.7, -2.6, -2.7, -1.3, -1.9, 0.0, -0.2, 1.5, 0.6, 1.1, -0.3, -0.1, 0.5, -0.5, 0.3, -0.4, -0.1, 0.0, 0.2, 0.2]
      hello:
        features: {brightness: -9.65, dynamics: 5.05, ending: 0.09, loudness: -24.49, pace: 217.16, pitch: 25.78, range: 7.89, softness: -19.0}
        takes: 3
        text: こんにちは。
        timbre: [4.1, -4.4, -2.8, -5.4, -2.9, -3.0, -3.2, -1.1, -1.3, 0.9, 0.6, 1.8, 0.9, 0.7, -0.2, -0.5, -0.3, -0.4, 0.6, 0.3, 0.2, -0.3, -0.3, 0.0]
    spread: {brightness: 0.0, dynamics: 0.0, ending: 0.0, loudness: 0.0, pace: 0.0, pitch: 0.0, range: 0.0, softness: 0.0, timbre: 0.0}
  neutral:
    freedom: 4
    measure: prosody
    probes:
      farewell:
        features: {brightness: -11.24, dynamics: 4.07, ending: 0.1, loudness: -24.81, pace: 205.13, pitch: 21.35, range: 8.03, softness: -17.53}
        takes: 3
        text: 気をつけて帰ってくださいね。
        timbre: [4.6, -2.9, -1.3, -5.8, -3.5, -2.6, -2.8, -1.7, -2.6, -1.0, -1.3, 0.3, -0.1, 1.1, 0.3, 0.4, 0.7, -0.6, 0.4, 0.1, 0.3, -0.1, -0.2, -0.1]
      hello:
        features: {brightness: -9.61, dynamics: 3.95, ending: 0.08, loudness: -24.23, pace: 210.37, pitch: 22.94, range: 7.55, softness: -18.4}
        takes: 3
        text: こんにちは。
        timbre: [5.6, -3.8, -2.7, -5.0, -2.5, -2.9, -3.5, -2.0, -2.5, -0.6, -0.8, 0.8, 0.8, 1.3, 0.9, 0.4, 0.0, -0.7, 0.0, -0.2, 0.0, 0.1, 0.0, 0.0]
    spread: {brightness: 0.0, dynamics: 0.0, ending: 0.0, loudness: 0.0, pace: 0.0, pitch: 0.0, range: 0.0, softness: 0.0, timbre: 0.0}
