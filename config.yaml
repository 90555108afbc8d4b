# Every setting, at its default. The bot also runs with no file at all.
# Copy this to ~/.config/mlir-triage/config.yaml, or name it with --config or TRIAGE_CONFIG.
# Secrets come from the environment only: GITHUB_TOKEN, TRIAGE_WEBHOOK_SECRET and TRIAGE_DASHBOARD_PASSWORD.

# repo: ""                # What `triage rerun 11625` means. Empty: the git remote, else iree-org/iree.
# cache_dir: ~/.cache/mlir-triage                  # Or TRIAGE_CACHE_DIR.
# database_url: sqlite:////var/lib/triage.db       # Or TRIAGE_DATABASE_URL. Default: the user's data folder.
# device: ""              # A real Vulkan device for every triage. Read docs/security.md first.
# stride: 4               # The longest step across failing builds. 1 tries each of them.
# rule_files: []          # Your own rewrite rules: see docs/rules.md.
# link_hosts:             # Where reproducers may be fetched from.
#   - github.com
#   - "*.githubusercontent.com"
#   - github-production-repository-file-5c1aeb.s3.amazonaws.com
#   - gist.github.com
#   - godbolt.org
#   - "*.godbolt.org"
#   - storage.googleapis.com
#   - sharkpublic.blob.core.windows.net

builds:
  # cache_gb: 20          # All of IREE's releases take about 9 GB.
  # wheel_index: ""       # A mirror's simple index. Empty: PyPI.
  # conda_channel: conda-forge
  # nightly_page: https://iree.dev/pip-release-links.html
  # trunk_page: https://llvm.github.io/eudsl       # LLVM's wheels of its main branch. Empty: none.
  # assertion_manifest: https://raw.githubusercontent.com/munich-quantum-software/setup-mlir/main/version-manifest.json
  # patched: true         # Use Inria's patched MLIR, which has assertions, where no other build will do.
  # local: []             # Such as [{toolchain: iree, version: "3.14.0", path: ~/iree-build, commit: 5332c68}].

limits:
  # triage_seconds: 180   # The time for one triage of a small program. A larger or slower one gets more.
  # seconds: 120          # This and the rest are for each process in the sandbox.
  # memory_mb: 4096
  # disk_mb: 1024
  # processes: 256        # Threads count.

github:
  # api_url: https://api.github.com                # Or TRIAGE_GITHUB_API_URL.
  # app_id: 0             # Sign in as this GitHub App, and not with GITHUB_TOKEN.
  # app_key_file: ""      # The App's private key (PEM).
  # labels: {}            # A label for each status, such as {fixed: "triage: fixed"}.
  # seconds_between_writes: 1
  # seconds_between_scan_posts: 8                  # GitHub allows 500 new comments an hour.

automation:               # For `triage serve` and `triage worker`.
  # repos: []             # The repositories to watch. Empty: `repo`.
  # post: false           # Write to GitHub, as --post does.
  # ask: false            # With `post`, ask the reporter of a new issue for what it lacks.
  # jobs_per_worker: 2    # Issues that one worker triages at once. An account gets one at a time.
  # jobs_per_account_hour: 30                      # The work that an account without triage rights can cause.
  # poll_seconds: 300     # How often to look for deliveries that never came.
  # look_back_hours: 0    # A new database also takes up what happened this long before its first poll.
  # builds_seconds: 3600  # How often to look for a new build, and recheck on it.
  # retry_seconds: 15     # The first pause before a retry. It doubles, up to an hour.
  # worker_timeout_seconds: 60                     # A worker silent for this long loses its jobs to the others.
  # reduce_seconds: 600   # The time that `/triage reduce` and `/triage explain` get.

report:
  # tracking_issue: ""    # owner/repo#N, where the weekly report is posted.
