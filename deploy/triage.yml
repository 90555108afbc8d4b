# Copy to .github/workflows/. Set the repository variable TRIAGE_PACKAGE to what pip should install,
# pinned to a commit: git+https://github.com/OWNER/mlir-triage@COMMIT
name: Triage

on:
  issues:
    types: [opened, edited, reopened]
  issue_comment:
    types: [created]
  schedule:
    - cron: "17 */6 * * *" # Rechecks on new builds, retries and the weekly report.
  workflow_dispatch:

permissions: {}

jobs:
  triage:
    if: github.event_name == 'schedule' || github.event.sender.type != 'Bot'
    runs-on: ubuntu-24.04
    timeout-minutes: 100
    # Runs share one database. GitHub keeps only the newest waiting run, which polls for the others' events.
    concurrency:
      group: triage
      cancel-in-progress: false
    permissions:
      issues: write
      pull-requests: write # Only for /triage commands on pull requests.
    steps:
      - name: Allow the sandbox
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      - name: Install
        env:
          PACKAGE: ${{ vars.TRIAGE_PACKAGE }}
        run: pipx install "${PACKAGE:?Set the repository variable TRIAGE_PACKAGE}"

      - name: Restore results and jobs
        uses: actions/cache/restore@v4
        with:
          path: ~/.local/share/mlir-triage
          key: triage-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: triage-

      - name: Triage
        timeout-minutes: 90 # The next run takes up what is left.
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: >-
          exec triage worker --once --post --repo "$GITHUB_REPOSITORY"
          --event "$GITHUB_EVENT_NAME" "$GITHUB_EVENT_PATH"

      - name: Save results and jobs
        if: always()
        uses: actions/cache/save@v4
        with:
          path: ~/.local/share/mlir-triage
          key: triage-${{ github.run_id }}-${{ github.run_attempt }}
