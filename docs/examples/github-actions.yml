# Copy to .github/workflows/ in the repository that holds your business.toml.
# Set the variable MADS_REPOSITORY to the git URL of mads, and the secret ANTHROPIC_API_KEY.
name: Draft the Google Ads account

on: workflow_dispatch

permissions:
  contents: read

jobs:
  generate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v5
      - name: Install mads
        run: uv tool install "mads-cli @ git+${MADS_REPOSITORY}#subdirectory=packages/mads-cli"
        env:
          MADS_REPOSITORY: ${{ vars.MADS_REPOSITORY }}
      # Issues become annotations, and report.md becomes the job's summary.
      - name: Generate
        run: mads generate business.toml --provider anthropic --model claude-sonnet-5-6 --max-cost 5
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      # A failed run is kept too: it can be resumed, and what it holds is paid for.
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: google-ads
          path: out/
