# Compares evals/CANDIDATE.jsonl with evals/BASELINE.jsonl, the last release that shipped, and continues its chain.
# Each comparison is named after its candidate. If you add tasks, run the baseline on them too.
#
# Each job loads the newest bundle of the history, adds to it, and saves it before it passes or fails.
#
# - Installing: `pip install "git+https://HOST/OWNER/REPOSITORY@TAG"` works too. `workbench` on PyPI is another project.
# - A failed gate stays in the history as an attempt, and the same inputs give the same verdicts. Give the mended
#   release a new name and the same baseline.
# - An unfinished run fails the job, and its verdicts are saved. Start a new run to resume, since a re-run replaces
#   that run's artifact. Avoid --batch, since a bundle does not carry an open batch.
# - Of two jobs at once, one waits. GitHub cancels a waiting job when a third arrives, so start it again.
# - After 90 days with no job, or your repository's shorter limit, the history expires and the jobs fail. Keep a copy.
# - A bundle's addresses and key variables are never used. For your own server, add --base-url and --api-key-env.
name: Release gate
on:
  workflow_dispatch:
    inputs:
      baseline: {description: The last release that shipped, required: true}
      candidate: {description: The new release, required: true}
      start: {description: "For the first release only: the baseline's score, such as 70"}
permissions: {contents: read, actions: read}
concurrency: {group: duel-history, cancel-in-progress: false}
defaults: {run: {shell: bash}}
env:
  BASELINE: ${{ inputs.baseline }}
  CANDIDATE: ${{ inputs.candidate }}
  START: ${{ inputs.start }}
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: {python-version: "3.13"}
      - run: pip install ./tools/duel-workbench
      - name: Load the history
        id: load
        env:
          GH_TOKEN: ${{ github.token }}
        # Only this branch's own runs count: a pull request can upload an artifact of any name.
        run: |
          run=$(gh api "repos/$GITHUB_REPOSITORY/actions/artifacts?name=duel-history&per_page=100" --jq '
            .artifacts | map(select(.expired == false and (.workflow_run
              | .head_branch == env.GITHUB_REF_NAME and .head_repository_id == .repository_id)))
            | max_by(.created_at).workflow_run.id // empty')
          if [ -n "$run" ]; then
            gh run download "$run" --name duel-history --dir last
            workbench load last/history.zip
          elif [ -z "$START" ]; then
            echo "::error::No history was found. It has expired, or this is the first release and needs a start."; exit 1
          fi
      - name: Judge
        timeout-minutes: 120
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        # Status 3 is an unfinished run, which the gate will not pass.
        run: |
          workbench compare "evals/$BASELINE.jsonl" "evals/$CANDIDATE.jsonl" --name "$CANDIDATE" \
            --anchor "${START:-$BASELINE}" --judge anthropic:claude-haiku-5-5 --require no-regression \
            --budget 5 --yes || [ $? -eq 3 ]
      - name: Save the history
        id: save
        if: always() && steps.load.outcome == 'success'
        run: workbench report --history -o history.zip
      - uses: actions/upload-artifact@v7
        if: always() && steps.save.outcome == 'success'
        with: {name: duel-history, path: history.zip, retention-days: 90, overwrite: true}
      - name: Gate
        run: |
          workbench report "$CANDIDATE" -o summary.md --no-text
          cat summary.md >> "$GITHUB_STEP_SUMMARY"
          workbench gate "$CANDIDATE"
