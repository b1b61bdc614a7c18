# Made by `grade export actions`. The report is on the run's summary page.
name: Grade

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install the compilers
        run: |
          @INSTALLATION@
      - name: Install grade
        run: |
          @INSTALL@
      - name: Grade
        run: grade --spec @SPEC@ --format markdown . >> "$GITHUB_STEP_SUMMARY"
