# Copy to .github/workflows/ in the repository that holds your business.toml and its first run, in out/.
# Set the variable MADS_REPOSITORY to the git URL of mads, and the secret ANTHROPIC_API_KEY.
# Push once by hand, commit out/, and copy the three keys of your google-ads.yaml to the secrets below.
# Without credentials, delete the Push step and import each run's changes.csv.
name: Update the Google Ads account

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: write

# Each run is made from the one before it.
concurrency: mads

jobs:
  update:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v5
      - name: Install mads
        run: uv tool install "mads-cli @ git+${MADS_REPOSITORY}#subdirectory=packages/mads-cli"
        env:
          MADS_REPOSITORY: ${{ vars.MADS_REPOSITORY }}
      # Fetch your shop's feed here, to the file that business.toml names.
      # Issues become annotations, and report.md becomes the job's summary.
      - name: Update
        run: mads update out --provider anthropic --model claude-sonnet-5-6 --max-cost 5 --skip-dead-pages
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - name: Push
        run: mads push out --yes
        env:
          GOOGLE_ADS_CLIENT_ID: ${{ secrets.GOOGLE_ADS_CLIENT_ID }}
          GOOGLE_ADS_CLIENT_SECRET: ${{ secrets.GOOGLE_ADS_CLIENT_SECRET }}
          GOOGLE_ADS_REFRESH_TOKEN: ${{ secrets.GOOGLE_ADS_REFRESH_TOKEN }}
      # A failed run is kept too: it can be resumed, and what it holds is paid for. So is the ledger of pushes.
      - name: Keep the new run
        if: always()
        run: |
          git add out
          git diff --cached --quiet && exit 0
          git -c user.name=mads -c user.email=mads@example.invalid commit -m "Update the Google Ads account"
          git push
