# Copy to .github/workflows/voices.yml. requirements.txt installs pytest-voices.
name: Voices

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  checks: write

jobs:
  gate:
    runs-on: [self-hosted, linux]  # add your GPU runner's label
    timeout-minutes: 60
    env:
      HF_HOME: ${{ github.workspace }}/.cache/huggingface
    outputs:
      passed: ${{ steps.passed.outputs.voices }}
    steps:
      - run: rm -f reports/passed.txt  # only this run's verdicts may reach the deploy
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/cache/restore@v4
        id: weights
        with:
          path: .cache/huggingface
          key: weights-${{ hashFiles('voices.yaml') }}
          restore-keys: weights-
      - run: pip install -r requirements.txt
      - run: pytest --voices all
      - uses: actions/cache/save@v4  # after a red run too
        if: always() && steps.weights.outputs.cache-hit != 'true'
        with:
          path: .cache/huggingface
          key: ${{ steps.weights.outputs.cache-primary-key }}

      - name: Summary and the voices that passed
        id: passed
        if: always()
        run: |
          cat reports/summary.md >> "$GITHUB_STEP_SUMMARY"
          voices=$(python -c 'import json; print(json.dumps(open("reports/passed.txt", encoding="utf-8").read().splitlines()))')
          echo "voices=$voices" >> "$GITHUB_OUTPUT"
      - uses: mikepenz/action-junit-report@v5
        if: always()
        with:
          report_paths: reports/junit/*.xml
          fail_on_failure: true
          fail_on_parse_error: true
          require_tests: true
      - name: Reports, with the audio that failures name
        uses: actions/upload-artifact@v4
        if: always()
        with:
          name: voice-reports
          path: reports/

  deploy:
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.passed != '' && needs.gate.outputs.passed != '[]' }}
    runs-on: [self-hosted, linux]
    strategy:
      fail-fast: false
      matrix:
        voice: ${{ fromJSON(needs.gate.outputs.passed) }}
    steps:
      - uses: actions/checkout@v4
      - run: ./deploy "$VOICE"  # your own script
        env:
          VOICE: ${{ matrix.voice }}
