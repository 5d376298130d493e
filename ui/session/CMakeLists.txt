loopscope_library(ui_session USES ui_view ui_input ui_overview explore report)
