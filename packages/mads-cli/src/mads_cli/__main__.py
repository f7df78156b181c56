from mads_cli.main import main

main()
