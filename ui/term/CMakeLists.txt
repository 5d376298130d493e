loopscope_library(ui_term USES ui_input run PkgConfig::CURSES)
