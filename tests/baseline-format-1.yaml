# What users have stored. Every later release must open this file as it stands.
features: 1
format: 1
recognizer: small
styles:
  joy:
    distance: 2.9
    freedom: 2
    measure: prosody
    probes:
      hello:
        features: {brightness: -12.0, dynamics: 4.1, ending: 0.1, loudness: -18.5, pace: 210.0, pitch: 22.0, range: 6.0, softness: -9.0}
        takes: 3
        text: こんにちは。
        timbre: [9.0, -4.0, 1.0, -3.0, -1.0, 0.5, 0.0, 0.1, 0.2, 0.3, 0.1, 0.0, 0.0, 0.1, 0.2, 0.3, 0.1, 0.0, 0.0, 0.1, 0.2, 0.3, 0.1, 0.0]
    spread: {brightness: 1.0, dynamics: 0.3, ending: 0.02, loudness: 1.1, pace: 4.0, pitch: 0.6, range: 1.0, softness: 0.7, timbre: 0.5}
