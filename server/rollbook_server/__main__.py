from rollbook_server.cli import main

main()
