from furtif.cli import main

main()
