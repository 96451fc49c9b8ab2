from skirmish.cli.main import main

main()
