from memory_manager.cli import main

main()
