# Written by `pytest --voices-update`.
features: 1
format: 1
recognizer: small
recognizer_digest: 1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b
styles:
  neutral:
    freedom: 0
    measure: prosody
    probes:
      coffee:
        features: {brightness: -9.14, dynamics: 5.16, ending: 0.15, integrity.lead: 0.22, loudness: -24.8, pace: 204.99, pitch: 18.46, quality.click: 1.3, quality.final_level: 1.32, quality.noise: -48.0, quality.periodicity: 31.65, quality.ripple: 1.13, quality.treble: -17.37, range: 7.43, softness: -13.73}
        takes: 1
        text: 私の好きな飲み物はコーヒー。
        timbre: [7.7, -2.0, -1.9, -4.8, -1.8, -2.3, -2.7, -1.0, -2.3, -1.1, -2.2, -0.9, -1.4, -0.4, -0.3, 0.4, 0.8, 0.2, 0.5, -0.1, -0.2, -0.1, -0.1, -0.2]
      confirm:
        features: {brightness: -12.85, dynamics: 4.14, ending: 0.07, integrity.lead: 0.3, loudness: -26.68, pace: 217.01, pitch: 19.02, quality.click: 1.8, quality.final_level: -0.34, quality.noise: -48.0, quality.periodicity: 29.01, quality.ripple: 1.6, quality.treble: -19.16, range: 5.39, softness: -13.61}
        takes: 1
        text: すぐに確認いたします。
        timbre: [6.7, -0.7, -1.1, -4.7, -2.3, -2.6, -3.1, -1.7, -2.3, -1.1, -2.3, -0.7, -1.6, -0.1, 0.0, 0.6, 1.1, 0.3, 0.8, -0.1, -0.2, -0.4, -0.4, -0.3]
      farewell:
        features: {brightness: -10.95, dynamics: 4.0, ending: 0.1, integrity.lead: 0.28, loudness: -27.1, pace: 205.13, pitch: 17.37, quality.click: 0.8, quality.final_level: 2.92, quality.noise: -48.0, quality.periodicity: 29.09, quality.ripple: 1.63, quality.treble: -21.64, range: 7.95, softness: -14.34}
        takes: 1
        text: 気をつけて帰ってくださいね。
        timbre: [6.7, -2.0, -0.9, -5.4, -3.0, -2.0, -2.2, -1.2, -2.4, -1.2, -2.1, -0.7, -1.2, -0.1, -0.6, 0.1, 0.9, -0.4, 0.3, -0.3, 0.0, 0.0, 0.1, 0.2]
      geminate:
        features: {brightness: -8.62, dynamics: 2.6, ending: 0.09, integrity.lead: 0.26, loudness: -28.01, pace: 218.48, pitch: 18.91, quality.click: 0.0, quality.final_level: -0.82, quality.noise: -48.0, quality.periodicity: 31.52, quality.ripple: 1.27, quality.treble: -23.1, range: 7.87, softness: -14.68}
        takes: 1
        text: 宿題がやっと終わった。
        timbre: [7.2, -3.6, -2.2, -4.7, -2.3, -1.9, -2.2, -0.9, -2.5, -1.6, -1.7, -0.7, -1.7, -0.3, -0.4, 0.3, 1.0, 0.3, 0.2, -0.4, -0.5, -0.3, 0.2, 0.2]
      hello:
        features: {brightness: -10.87, dynamics: 3.15, ending: 0.08, integrity.lead: 0.4, loudness: -26.3, pace: 210.37, pitch: 19.13, quality.click: 0.3, quality.final_level: 1.5, quality.noise: -47.22, quality.periodicity: 29.94, quality.ripple: 1.5, quality.treble: -18.25, range: 5.98, softness: -15.83}
        takes: 1
        text: こんにちは。
        timbre: [7.2, -2.7, -1.8, -4.5, -2.1, -2.5, -3.1, -2.0, -2.7, -1.6, -2.2, -0.8, -1.2, 0.0, 0.4, 0.7, 1.0, 0.3, 0.6, -0.1, -0.1, 0.0, -0.3, -0.1]
      invitation:
        features: {brightness: -7.66, dynamics: 5.72, ending: 0.13, integrity.lead: 0.23, loudness: -21.54, pace: 212.03, pitch: 19.13, quality.click: 1.1, quality.final_level: 5.37, quality.noise: -48.0, quality.periodicity: 32.27, quality.ripple: 1.35, quality.treble: -19.1, range: 6.87, softness: -15.37}
        takes: 1
        text: 一緒に始めましょう。
        timbre: [5.8, -3.2, -2.3, -5.7, -1.8, -2.1, -2.9, -1.0, -2.6, -1.3, -2.0, -0.8, -1.3, -0.1, 0.0, 0.7, 1.3, 0.6, 0.5, -0.1, -0.2, -0.3, -0.2, -0.1]
      morning:
        features: {brightness: -7.34, dynamics: 4.3, ending: 0.08, integrity.lead: 0.23, loudness: -24.64, pace: 224.85, pitch: 18.87, quality.click: 2.5, quality.final_level: 1.14, quality.noise: -48.0, quality.periodicity: 32.45, quality.ripple: 1.29, quality.treble: -25.34, range: 6.66, softness: -16.27}
        takes: 1
        text: おはようございます。
        timbre: [6.4, -3.8, -3.0, -5.0, -1.7, -2.2, -2.6, -1.0, -2.7, -1.3, -1.8, -0.9, -1.4, -0.2, -0.2, 0.7, 1.4, 0.9, 0.6, 0.2, -0.3, -0.7, -0.4, -0.1]
      price:
        features: {brightness: -9.75, dynamics: 4.03, ending: 0.09, integrity.lead: 0.26, loudness: -26.09, pace: 221.49, pitch: 19.19, quality.click: 0.2, quality.final_level: -0.29, quality.noise: -48.0, quality.periodicity: 32.06, quality.ripple: 1.42, quality.treble: -24.01, range: 7.59, softness: -15.76}
        takes: 1
        text: 料金は五百円です。
        timbre: [6.8, -2.3, -1.8, -5.4, -2.5, -2.1, -2.5, -1.5, -2.3, -1.3, -2.3, -1.0, -1.5, -0.3, -0.5, 0.2, 0.9, 0.3, 0.7, 0.1, -0.1, -0.4, -0.4, -0.2]
      question:
        features: {brightness: -8.82, dynamics: 4.83, ending: 0.07, integrity.lead: 0.22, loudness: -26.12, pace: 210.12, pitch: 18.49, quality.click: 2.6, quality.final_level: -2.21, quality.noise: -48.0, quality.periodicity: 30.16, quality.ripple: 1.15, quality.treble: -17.13, range: 5.35, softness: -14.59}
        takes: 1
        text: 何か質問はありますか。
        timbre: [7.3, -3.0, -2.5, -4.2, -1.8, -2.3, -2.8, -1.3, -2.8, -1.3, -1.9, -0.9, -1.2, -0.4, -0.1, 0.5, 1.0, 0.5, 0.7, 0.2, -0.1, -0.3, -0.3, -0.3]
      thanks:
        features: {brightness: -8.73, dynamics: 4.25, ending: 0.2, integrity.lead: 0.23, loudness: -24.25, pace: 209.96, pitch: 17.78, quality.click: 1.3, quality.final_level: 0.65, quality.noise: -48.0, quality.periodicity: 30.41, quality.ripple: 0.96, quality.treble: -22.69, range: 8.51, softness: -13.59}
        takes: 1
        text: いつもありがとう。
        timbre: [8.2, -2.4, -2.8, -4.8, -1.6, -2.3, -2.8, -0.9, -2.5, -1.4, -2.0, -1.0, -1.4, -0.6, -0.5, 0.0, 0.6, 0.0, 0.2, 0.1, 0.0, -0.1, 0.2, -0.1]
      time:
        features: {brightness: -9.36, dynamics: 4.62, ending: 0.07, integrity.lead: 0.31, loudness: -26.63, pace: 216.28, pitch: 18.35, quality.click: 2.1, quality.final_level: -1.08, quality.noise: -46.47, quality.periodicity: 30.54, quality.ripple: 1.79, quality.treble: -18.78, range: 9.12, softness: -14.07}
        takes: 1
        text: 次の電車は3時に出ます。
        timbre: [6.5, -2.1, -1.4, -4.6, -2.4, -2.2, -2.5, -1.3, -2.4, -1.0, -2.1, -0.7, -1.5, -0.3, -0.5, 0.1, 0.8, 0.0, 0.9, 0.1, 0.0, -0.2, -0.5, -0.2]
      weather:
        features: {brightness: -11.62, dynamics: 3.27, ending: 0.07, integrity.lead: 0.28, loudness: -29.08, pace: 227.3, pitch: 18.21, quality.click: 0.7, quality.final_level: -1.17, quality.noise: -48.0, quality.periodicity: 31.01, quality.ripple: 1.44, quality.treble: -22.29, range: 9.24, softness: -13.47}
        takes: 1
        text: 今日はいい天気です。
        timbre: [6.6, -1.2, -0.7, -5.7, -2.3, -1.9, -2.8, -1.6, -2.1, -1.2, -2.3, -0.9, -1.5, -0.5, -0.7, 0.2, 0.8, 0.2, 0.5, 0.0, -0.1, -0.3, -0.3, -0.2]
    spread: {brightness: 0.0, dynamics: 0.0, ending: 0.0, loudness: 0.0, pace: 0.0, pitch: 0.0, range: 0.0, softness: 0.0, timbre: 0.0}
  urgent:
    distance: 2.23
    freedom: 0
    measure: prosody
    probes:
      coffee:
        features: {brightness: -9.71, dynamics: 4.87, ending: 0.12, integrity.lead: 0.14, loudness: -24.69, pace: 214.67, pitch: 20.42, quality.click: 1.7, quality.final_level: 0.98, quality.noise: -48.0, quality.periodicity: 31.66, quality.ripple: 1.11, quality.treble: -17.06, range: 7.31, softness: -15.79}
        takes: 1
        text: 私の好きな飲み物はコーヒー。
        timbre: [7.1, -2.5, -2.3, -4.9, -2.0, -2.6, -2.9, -1.4, -2.7, -1.3, -2.0, -0.4, -0.6, 0.5, 0.4, 0.8, 1.0, -0.1, 0.0, -0.5, -0.4, 0.1, 0.3, 0.1]
      confirm:
        features: {brightness: -13.28, dynamics: 4.27, ending: 0.06, integrity.lead: 0.24, loudness: -26.53, pace: 226.98, pitch: 20.83, quality.click: 2.2, quality.final_level: -0.08, quality.noise: -48.0, quality.periodicity: 29.57, quality.ripple: 1.83, quality.treble: -18.83, range: 6.88, softness: -17.31}
        takes: 1
        text: すぐに確認いたします。
        timbre: [5.9, -1.5, -1.5, -5.1, -2.7, -2.9, -3.2, -1.9, -2.5, -1.2, -2.0, -0.1, -0.6, 1.0, 0.8, 1.0, 1.1, -0.2, 0.0, -0.8, -0.4, -0.1, 0.1, 0.1]
      farewell:
        features: {brightness: -10.64, dynamics: 4.5, ending: 0.09, integrity.lead: 0.18, loudness: -26.74, pace: 216.28, pitch: 19.4, quality.click: 3.3, quality.final_level: 1.18, quality.noise: -48.0, quality.periodicity: 29.59, quality.ripple: 1.6, quality.treble: -21.9, range: 7.75, softness: -15.41}
        takes: 1
        text: 気をつけて帰ってくださいね。
        timbre: [5.9, -2.4, -1.1, -5.4, -3.1, -2.2, -2.4, -1.6, -2.8, -1.4, -1.9, -0.3, -0.8, 0.5, 0.0, 0.5, 0.9, -0.5, 0.2, -0.3, 0.1, 0.2, 0.1, 0.0]
      geminate:
        features: {brightness: -9.8, dynamics: 3.4, ending: 0.08, integrity.lead: 0.2, loudness: -27.31, pace: 226.98, pitch: 20.42, quality.click: 2.4, quality.final_level: -1.3, quality.noise: -48.0, quality.periodicity: 31.35, quality.ripple: 1.28, quality.treble: -24.13, range: 8.0, softness: -15.86}
        takes: 1
        text: 宿題がやっと終わった。
        timbre: [6.6, -4.0, -2.3, -4.6, -2.3, -2.0, -2.4, -1.1, -2.8, -1.8, -1.7, -0.5, -1.1, 0.6, 0.5, 0.5, 0.6, -0.6, -0.3, -0.3, 0.2, 0.4, 0.3, 0.0]
      hello:
        features: {brightness: -10.68, dynamics: 3.12, ending: 0.08, integrity.lead: 0.33, loudness: -26.13, pace: 218.93, pitch: 20.82, quality.click: 0.1, quality.final_level: 1.39, quality.noise: -48.0, quality.periodicity: 29.75, quality.ripple: 1.53, quality.treble: -17.42, range: 6.16, softness: -17.89}
        takes: 1
        text: こんにちは。
        timbre: [6.6, -3.2, -2.2, -4.8, -2.4, -3.0, -3.6, -2.1, -2.7, -1.3, -1.7, 0.0, -0.1, 1.0, 1.0, 1.0, 0.9, -0.3, 0.0, -0.5, -0.1, -0.1, -0.2, 0.0]
      invitation:
        features: {brightness: -8.36, dynamics: 6.17, ending: 0.1, integrity.lead: 0.17, loudness: -21.79, pace: 221.64, pitch: 21.05, quality.click: 1.7, quality.final_level: 4.23, quality.noise: -48.0, quality.periodicity: 32.19, quality.ripple: 1.33, quality.treble: -18.91, range: 5.32, softness: -16.55}
        takes: 1
        text: 一緒に始めましょう。
        timbre: [5.4, -3.6, -2.6, -5.6, -2.1, -2.5, -3.0, -1.1, -2.8, -1.4, -1.9, -0.2, -0.2, 1.1, 1.1, 1.1, 1.1, -0.1, -0.1, -0.5, -0.5, -0.1, 0.1, 0.0]
      morning:
        features: {brightness: -7.98, dynamics: 4.47, ending: 0.07, integrity.lead: 0.18, loudness: -24.49, pace: 233.65, pitch: 21.05, quality.click: 2.0, quality.final_level: 1.23, quality.noise: -48.0, quality.periodicity: 32.85, quality.ripple: 1.46, quality.treble: -24.93, range: 6.45, softness: -17.47}
        takes: 1
        text: おはようございます。
        timbre: [5.7, -4.1, -3.3, -5.2, -2.2, -2.8, -2.9, -1.1, -2.7, -1.3, -1.6, -0.2, -0.4, 1.1, 1.0, 1.4, 1.3, 0.0, -0.4, -0.7, -0.6, -0.1, 0.5, 0.1]
      price:
        features: {brightness: -10.18, dynamics: 4.32, ending: 0.08, integrity.lead: 0.18, loudness: -25.7, pace: 230.26, pitch: 21.22, quality.click: 1.2, quality.final_level: 0.51, quality.noise: -48.0, quality.periodicity: 31.18, quality.ripple: 1.34, quality.treble: -23.57, range: 7.71, softness: -17.41}
        takes: 1
        text: 料金は五百円です。
        timbre: [6.1, -2.6, -2.1, -5.5, -2.6, -2.5, -2.9, -1.8, -2.5, -1.3, -2.1, -0.5, -0.7, 0.6, 0.5, 1.0, 1.2, -0.1, -0.2, -0.6, -0.4, 0.0, 0.4, 0.3]
      question:
        features: {brightness: -9.29, dynamics: 4.46, ending: 0.06, integrity.lead: 0.16, loudness: -26.11, pace: 220.03, pitch: 20.47, quality.click: 2.3, quality.final_level: -1.79, quality.noise: -48.0, quality.periodicity: 29.16, quality.ripple: 1.02, quality.treble: -16.63, range: 5.77, softness: -16.75}
        takes: 1
        text: 何か質問はありますか。
        timbre: [6.6, -3.2, -2.8, -4.3, -2.3, -2.6, -2.9, -1.4, -2.8, -1.3, -1.6, -0.2, -0.3, 0.7, 0.8, 1.0, 1.1, 0.1, 0.1, -0.4, -0.4, -0.2, 0.0, 0.0]
      thanks:
        features: {brightness: -9.83, dynamics: 4.3, ending: 0.16, integrity.lead: 0.18, loudness: -23.86, pace: 220.73, pitch: 19.76, quality.click: 1.9, quality.final_level: 1.15, quality.noise: -48.0, quality.periodicity: 30.63, quality.ripple: 1.14, quality.treble: -23.06, range: 8.37, softness: -16.33}
        takes: 1
        text: いつもありがとう。
        timbre: [7.6, -2.7, -2.8, -5.0, -1.8, -2.5, -3.0, -1.2, -2.6, -1.5, -2.0, -0.7, -0.8, 0.3, 0.3, 0.6, 0.8, 0.0, 0.1, 0.1, 0.0, -0.1, 0.0, -0.2]
      time:
        features: {brightness: -9.16, dynamics: 4.62, ending: 0.08, integrity.lead: 0.22, loudness: -26.66, pace: 224.7, pitch: 20.44, quality.click: 1.2, quality.final_level: 0.77, quality.noise: -46.68, quality.periodicity: 30.35, quality.ripple: 1.68, quality.treble: -18.41, range: 9.38, softness: -15.32}
        takes: 1
        text: 次の電車は3時に出ます。
        timbre: [5.6, -2.4, -1.7, -4.7, -2.7, -2.6, -2.7, -1.5, -2.6, -1.1, -1.9, -0.2, -0.7, 0.6, 0.3, 0.8, 1.2, -0.1, 0.2, -0.5, -0.4, -0.1, 0.1, 0.2]
      weather:
        features: {brightness: -12.79, dynamics: 2.72, ending: 0.07, integrity.lead: 0.21, loudness: -28.5, pace: 234.34, pitch: 20.1, quality.click: 4.4, quality.final_level: -1.47, quality.noise: -48.0, quality.periodicity: 30.1, quality.ripple: 1.29, quality.treble: -22.34, range: 9.29, softness: -17.3}
        takes: 1
        text: 今日はいい天気です。
        timbre: [5.8, -1.7, -1.1, -6.0, -2.7, -2.4, -3.2, -1.8, -2.2, -1.2, -2.2, -0.6, -0.9, 0.4, 0.4, 0.8, 1.0, -0.2, 0.0, -0.4, -0.2, -0.2, -0.1, -0.1]
    spread: {brightness: 0.0, dynamics: 0.0, ending: 0.0, loudness: 0.0, pace: 0.0, pitch: 0.0, range: 0.0, softness: 0.0, timbre: 0.0}
