"""The default limits of a run. They stand apart so that `--help` can show them without loading the rest."""

OUT = "out"
PARALLEL = 8
# A hosted API says when it has too many, so this only keeps within a process's open files.
PARALLEL_IF_HOSTED = 100
MAX_AD_GROUPS = 50
MAX_IMAGES = 40
MAX_TURNS = 40
MISSION_TIMEOUT = 900
MAX_TOKENS = 4_000_000
MISSION_RETRIES = 1
# The room for one reply, which doubles with each cut-off.
FIRST_OUTPUT_TOKENS = 16_384
MOST_OUTPUT_TOKENS = 65_536

# The exit code by which shells know a program that Ctrl-C ended.
INTERRUPTED = 130
# A run's provider where a program brought its own model, or none was needed.
NO_PROVIDER = ("custom", "none")
CATALOG_LIMIT = 50
DAYS_OF_RESULTS = 84
