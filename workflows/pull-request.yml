# Compares two files of outputs, posts the result as a comment, and fails unless the gate passes.
#
# - A pull request from a fork gets no secrets and cannot be commented on, so this is for the repository's own branches.
# - Each run starts with an empty workspace, so it asks afresh and sees no earlier attempt. Running it again until it
#   passes defeats the interval. With the history that release-gate.yml keeps, the same files resume instead.
name: Pull request gate
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: pip install ./tools/duel-workbench
      - name: Judge
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        # Status 3 is an unfinished run, which is still worth a report. The gate will not pass it.
        run: |
          workbench compare evals/baseline.jsonl evals/candidate.jsonl --name release \
            --judge anthropic:claude-haiku-5-5 --require no-regression --budget 5 --yes || [ $? -eq 3 ]
      - name: Report
        run: |
          workbench report release -o out/comment.md --no-text
          workbench report release -o out/report.html --no-text
      - uses: actions/upload-artifact@v7
        with:
          name: report
          path: out/
      - name: Comment
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file out/comment.md
      - name: Gate
        run: workbench gate release
