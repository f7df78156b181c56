from mads_cli.main import main

main(prog_name="mads")
