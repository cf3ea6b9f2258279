# Watches the judge every night, in the history that release-gate.yml keeps. Its notes apply here too.
#
# - Set the repository variable WATCHED to one comparison's name, and leave it while the judge stays the same.
#   The gates of later releases repeat its alarm.
# - After an alarm the job fails every night, until you run it with `reset` or bridge to another judge.
# - If the history is saved with --no-text, restore the watched comparison's text before `watch`: repeat the command
#   that sealed it, with `seal` in place of `compare`.
name: Nightly watch
on:
  schedule: [{cron: "17 3 * * *"}]
  workflow_dispatch:
    inputs:
      reset: {description: Accept today's judge as the new normal, type: boolean, default: false}
permissions: {contents: read, actions: read}
concurrency: {group: duel-history, cancel-in-progress: false}
defaults: {run: {shell: bash}}
jobs:
  watch:
    if: vars.WATCHED != ''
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
        run: |
          run=$(gh api "repos/$GITHUB_REPOSITORY/actions/artifacts?name=duel-history&per_page=100" --jq '
            .artifacts | map(select(.expired == false and (.workflow_run
              | .head_branch == env.GITHUB_REF_NAME and .head_repository_id == .repository_id)))
            | max_by(.created_at).workflow_run.id // empty')
          if [ -z "$run" ]; then echo "::error::No history was found. Run the release gate first."; exit 1; fi
          gh run download "$run" --name duel-history --dir last
          workbench load last/history.zip
      - name: Watch
        timeout-minutes: 60
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          WATCHED: ${{ vars.WATCHED }}
          RESET: ${{ inputs.reset }}
        run: |
          reset=(); if [ "$RESET" = true ]; then reset=(--reset); fi
          workbench watch "$WATCHED" --sample 20 "${reset[@]}" --budget 2 --yes
      - name: Save the history
        id: save
        if: always() && steps.load.outcome == 'success'
        run: workbench report --history -o history.zip
      - uses: actions/upload-artifact@v7
        if: always() && steps.save.outcome == 'success'
        with: {name: duel-history, path: history.zip, retention-days: 90, overwrite: true}
