# Written by `pytest --voices-update`.
features: 1
format: 1
recognizer: small
recognizer_digest: 1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b
styles:
  neutral:
    freedom: 24
    measure: prosody
    probes:
      coffee:
        features: {brightness: -12.22, dynamics: 4.48, ending: 0.07, integrity.lead: 0.05, loudness: -17.68, pace: 199.81, pitch: -2.23, quality.click: 5.13, quality.final_level: -8.35, quality.noise: -46.4, quality.periodicity: 19.69, quality.ripple: 1.77, quality.treble: -14.99, range: 3.7, softness: -2.62}
        takes: 3
        text: Would you like some more coffee?
        timbre: [12.7, 0.6, 1.3, 1.5, -2.2, 0.2, -0.3, -1.2, 0.0, 0.2, 0.4, -0.3, -0.3, -0.2, -0.2, -0.3, -0.3, -0.3, -0.3, -0.3, -0.1, 0.1, -0.4, 0.1]
      confirm:
        features: {brightness: -13.72, dynamics: 5.2, ending: 0.12, integrity.lead: 0.06, loudness: -15.42, pace: 186.08, pitch: 7.46, quality.click: 2.1, quality.final_level: -9.63, quality.noise: -45.56, quality.periodicity: 21.19, quality.ripple: 0.99, quality.treble: -21.11, range: 13.43, softness: -2.26}
        takes: 3
        text: I will check that for you.
        timbre: [9.4, 2.8, 0.9, 0.3, -2.8, -0.5, -0.8, 0.0, -0.3, -0.6, -0.6, -0.2, -0.7, 0.2, -0.5, -0.9, -0.1, -0.7, -0.2, -0.4, 0.1, -0.3, 0.0, -0.1]
      farewell:
        features: {brightness: -9.83, dynamics: 5.68, ending: 0.12, integrity.lead: 0.06, loudness: -19.24, pace: 164.1, pitch: 0.95, quality.click: 3.53, quality.final_level: -6.26, quality.noise: -48.0, quality.periodicity: 20.65, quality.ripple: 0.61, quality.treble: -14.28, range: 11.05, softness: -2.02}
        takes: 3
        text: Have a safe trip home.
        timbre: [10.4, 0.6, 2.3, 1.3, -2.3, -0.3, -0.4, 0.1, 0.3, -0.1, 0.4, -0.5, 0.2, 0.0, -0.4, -0.4, -0.2, -0.3, -0.1, -0.1, -0.2, 0.1, 0.0, -0.1]
      hello:
        features: {brightness: -13.97, dynamics: 5.49, ending: 0.16, integrity.lead: 0.06, loudness: -14.91, pace: 182.28, pitch: 8.23, quality.click: 3.1, quality.final_level: -14.62, quality.noise: -40.68, quality.periodicity: 23.45, quality.ripple: 3.17, quality.treble: -27.98, range: 5.49, softness: -6.08}
        takes: 3
        text: Hello there.
        timbre: [10.4, 3.5, -0.6, -1.4, -2.2, 0.7, -1.3, -1.2, -0.4, 0.7, -0.1, 0.3, -0.6, -0.5, -0.6, -0.7, 0.3, -1.1, 0.3, -0.5, -0.4, 0.0, -0.2, -0.5]
      invitation:
        features: {brightness: -9.62, dynamics: 4.64, ending: 0.09, integrity.lead: 0.05, loudness: -20.73, pace: 163.32, pitch: -2.18, quality.click: 6.43, quality.final_level: -2.31, quality.noise: -47.26, quality.periodicity: 19.87, quality.ripple: 1.24, quality.treble: -22.9, range: 4.03, softness: -3.38}
        takes: 3
        text: Are you ready to go?
        timbre: [9.4, 1.2, 2.6, 0.9, -2.5, 0.0, -0.5, -0.2, 0.3, -0.6, 0.5, -0.6, -0.4, 0.1, 0.1, -0.5, -0.1, -0.2, -0.3, -0.4, 0.2, -0.1, -0.3, 0.1]
      morning:
        features: {brightness: -13.64, dynamics: 5.6, ending: 0.09, integrity.lead: 0.06, loudness: -16.15, pace: 176.85, pitch: 0.73, quality.click: 5.73, quality.final_level: -10.6, quality.noise: -48.0, quality.periodicity: 21.61, quality.ripple: 1.1, quality.treble: -31.85, range: 5.89, softness: -0.17}
        takes: 3
        text: Good morning everyone.
        timbre: [13.0, 1.9, 2.5, 1.7, -2.8, 0.2, -0.8, 0.1, -0.4, 0.4, 0.0, -0.1, -0.2, 0.3, -0.4, -0.5, -0.2, -0.5, 0.2, -0.2, 0.3, 0.0, 0.1, 0.0]
      price:
        features: {brightness: -11.97, dynamics: 5.79, ending: 0.12, integrity.lead: 0.06, loudness: -19.01, pace: 170.52, pitch: 0.76, quality.click: 3.13, quality.final_level: -6.78, quality.noise: -45.74, quality.periodicity: 20.64, quality.ripple: 0.48, quality.treble: -15.74, range: 7.55, softness: -2.11}
        takes: 3
        text: Your total is fifteen dollars.
        timbre: [10.1, 2.1, 3.4, 0.2, -2.8, 0.0, -0.3, -0.7, -0.1, 0.3, -0.3, 0.1, 0.0, 0.0, -0.3, -0.4, -0.2, -0.5, 0.0, -0.1, 0.2, -0.1, 0.0, -0.1]
      question:
        features: {brightness: -9.57, dynamics: 4.38, ending: 0.05, integrity.lead: 0.05, loudness: -19.64, pace: 197.98, pitch: -0.37, quality.click: 3.0, quality.final_level: -4.92, quality.noise: -38.45, quality.periodicity: 19.49, quality.ripple: 1.27, quality.treble: -13.44, range: 4.91, softness: -0.58}
        takes: 3
        text: Do you have any questions?
        timbre: [7.5, 1.5, 5.3, 1.9, -3.3, -0.5, -1.2, 0.1, 0.3, -1.0, 0.8, -0.6, -0.3, 0.3, 0.1, -0.7, 0.1, -0.3, -0.3, -0.4, 0.4, -0.1, 0.0, 0.0]
      stop:
        features: {brightness: -12.69, dynamics: 5.42, ending: 0.09, integrity.lead: 0.05, loudness: -16.2, pace: 215.03, pitch: -0.32, quality.click: 3.03, quality.final_level: -7.98, quality.noise: -48.0, quality.periodicity: 21.15, quality.ripple: 0.86, quality.treble: -22.07, range: 9.26, softness: -1.12}
        takes: 3
        text: Please wait a moment.
        timbre: [10.1, 2.4, 3.5, 2.1, -2.8, -0.8, -1.0, -0.4, -0.7, 0.1, 0.6, -0.3, -0.1, 0.2, -0.7, -0.2, -0.1, -0.6, 0.0, -0.2, -0.1, 0.2, 0.0, -0.2]
      thanks:
        features: {brightness: -11.81, dynamics: 5.09, ending: 0.12, integrity.lead: 0.04, loudness: -19.09, pace: 216.15, pitch: -0.85, quality.click: 4.7, quality.final_level: -3.38, quality.noise: -47.59, quality.periodicity: 20.35, quality.ripple: 0.76, quality.treble: -23.67, range: 9.0, softness: -2.51}
        takes: 3
        text: Thank you for calling.
        timbre: [10.0, 2.4, 1.7, 0.0, -2.0, -0.3, 0.4, 0.2, -0.1, -0.4, 0.5, -0.3, -0.2, 0.0, -0.4, -0.2, -0.3, -0.3, 0.2, -0.3, -0.1, 0.0, -0.1, -0.1]
      time:
        features: {brightness: -13.19, dynamics: 3.94, ending: 0.09, integrity.lead: 0.05, loudness: -16.81, pace: 215.7, pitch: 2.05, quality.click: 2.53, quality.final_level: -5.55, quality.noise: -40.44, quality.periodicity: 21.11, quality.ripple: 1.04, quality.treble: -15.49, range: 5.28, softness: 1.1}
        takes: 3
        text: The next train leaves in 20 minutes.
        timbre: [8.9, 2.9, 4.8, 1.6, -2.9, -0.6, -0.7, 0.8, -0.8, 0.0, 0.2, -0.6, 0.1, 0.3, -0.4, -0.4, 0.2, -0.8, 0.4, -0.2, 0.2, 0.1, 0.0, -0.2]
      weather:
        features: {brightness: -10.56, dynamics: 4.35, ending: 0.07, integrity.lead: 0.05, loudness: -17.05, pace: 208.42, pitch: 1.5, quality.click: 4.1, quality.final_level: -9.47, quality.noise: -38.54, quality.periodicity: 21.51, quality.ripple: 1.23, quality.treble: -16.43, range: 6.4, softness: -2.32}
        takes: 3
        text: The weather is nice today.
        timbre: [8.6, 1.4, 2.3, 1.2, -2.3, -1.1, -1.1, 1.4, -0.1, 0.2, 0.1, -0.3, -0.2, 0.2, -0.4, -0.6, 0.4, -0.7, 0.1, -0.1, 0.3, -0.2, 0.3, -0.2]
    spread: {brightness: 0.787, dynamics: 0.402, ending: 0.02, integrity.lead: 0.008, loudness: 0.951, pace: 5.795, pitch: 0.845, quality.click: 1.979, quality.final_level: 2.365, quality.noise: 1.636, quality.periodicity: 0.415, quality.ripple: 0.259, quality.treble: 0.889, range: 1.272, softness: 0.864,
      timbre: 0.588}
