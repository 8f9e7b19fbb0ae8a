from nlg_trainer_ui.cli import main

main()
