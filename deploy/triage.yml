# Copy to .github/workflows/triage.yml. Set the repository variable TRIAGE_PACKAGE to what pip should
# install, pinned to a commit: git+https://github.com/OWNER/mlir-triage@COMMIT
name: Triage

on:
  issues:
    types: [opened, edited, reopened, deleted, transferred]
  issue_comment:
    types: [created]
  schedule:
    - cron: "17 */6 * * *" # Rechecks on new builds, retries and the weekly report.
  workflow_dispatch:
    inputs:
      issue:
        description: The number of an issue to look at, besides what is new
      account:
        description: Who changed that issue

permissions: {}

env:
  # Any setting of config.yaml can go here.
  TRIAGE_SETTINGS: |
    automation:
      look_back_hours: 12 # The first run, and one that finds no cache, must see the event that started it.
    builds:
      cache_gb: 8 # A runner has 14 GB of disk.
    github:
      # labels: {fixed: "triage: fixed"}
    report:
      # tracking_issue: ${{ github.repository }}#123

jobs:
  # A run that an issue or a comment started cannot write the cache, so it only starts one that can.
  dispatch:
    if: startsWith(github.event_name, 'issue') && github.event.sender.type != 'Bot'
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      actions: write
    steps:
      - name: Start a run
        env:
          GITHUB_TOKEN: ${{ github.token }}
          REQUEST: >-
            {"ref": ${{ toJSON(github.ref) }}, "inputs": {
            "issue": "${{ github.event_name == 'issues' && github.event.issue.number || '' }}",
            "account": ${{ toJSON(github.event.sender.login) }} }}
        run: |
          file=${GITHUB_WORKFLOW_REF%%@*}
          curl --silent --show-error --fail --retry 5 --data "$REQUEST" \
            --header "Authorization: Bearer $GITHUB_TOKEN" \
            "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/actions/workflows/${file##*/}/dispatches"

  triage:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    timeout-minutes: 100
    # Runs share one database. GitHub keeps only the newest waiting run, which polls for the others' events.
    concurrency:
      group: triage
      cancel-in-progress: false
    permissions:
      actions: read # IREE's CI packages, for bisecting to one commit.
      issues: write
      pull-requests: write # Only for /triage commands on pull requests.
    steps:
      - name: Allow the sandbox
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      - name: Set up Python
        uses: actions/setup-python@v6
        with:
          python-version: "3.15"

      - name: Install
        env:
          PACKAGE: ${{ vars.TRIAGE_PACKAGE }}
        run: pipx install --python python3.15 "${PACKAGE:?Set the repository variable TRIAGE_PACKAGE}"

      - name: Restore results and jobs
        uses: actions/cache/restore@v5
        with:
          path: ~/.local/share/mlir-triage
          key: triage-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: triage-

      - name: Triage
        timeout-minutes: 90 # The next run takes up what is left.
        env:
          GITHUB_TOKEN: ${{ github.token }}
          ISSUE: ${{ inputs.issue }}
          ACCOUNT: ${{ inputs.account }}
        run: |
          printf '%s' "$TRIAGE_SETTINGS" > "$RUNNER_TEMP/triage.yaml"
          exec triage worker --once --post --repo "$GITHUB_REPOSITORY" --config "$RUNNER_TEMP/triage.yaml" \
            ${ISSUE:+--issue "$ISSUE" "$ACCOUNT"}

      - name: Save results and jobs
        if: always()
        uses: actions/cache/save@v5
        with:
          path: ~/.local/share/mlir-triage
          key: triage-${{ github.run_id }}-${{ github.run_attempt }}
