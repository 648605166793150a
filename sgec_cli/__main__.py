from sgec_cli.cli.main import main

main()
