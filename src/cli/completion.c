#include "cli/manual.h"

#include <stdio.h>

static void print_choices(const Option *option) {
    for (const char *at = option->value; *at; at++)
        putchar(*at == '|' ? ' ' : *at);
}

static void print_command_names(const char *separator) {
    for (const Command *command = COMMANDS + 1; command->name; command++)
        printf("%s%s", command == COMMANDS + 1 ? "" : separator, command->name);
}

/* Prints a shell `case` with a branch for each command, the viewer's last. */
static void print_case(void (*print_option)(const Option *), const char *variable) {
    puts("  case $command in");
    const Command *command = COMMANDS;
    do {
        command = command[1].name ? command + 1 : COMMANDS;
        printf("    %s) %s=(\n", *command->name ? command->name : "*", variable);
        for (const Option *option = OPTIONS; option < OPTIONS + OPTION_ROW_COUNT; option++)
            if (option->commands & command->bit)
                print_option(option);
        puts("    ) ;;");
    } while (command != COMMANDS);
    puts("  esac");
}

static void print_bash_option(const Option *option) {
    printf("      --%s\n", option->name);
}

static void print_bash_value(const Option *option) {
    if (!option->value || option->type == OPTION_OPTIONAL_PATH)
        return;
    printf("    --%s", option->name);
    if (option->letter)
        printf("|-%c", option->letter);
    if (option->type == OPTION_CHOICE) {
        printf(") mapfile -t COMPREPLY < <(compgen -W '");
        print_choices(option);
        puts("' -- \"$current\"); return ;;");
    } else {
        puts(option->type == OPTION_PATH ? ") return ;;" : ") compopt +o default; return ;;");
    }
}

void manual_print_bash_completion(void) {
    printf("_loopscope() {\n"
           "  local current=${COMP_WORDS[COMP_CWORD]} command= word options\n"
           "  local previous=${COMP_WORDS[COMP_CWORD-1]}\n"
           "  # bash splits --clock=real into three words.\n"
           "  [[ $current == = ]] && current=\n"
           "  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD-2]}\n"
           "  COMPREPLY=()\n"
           "  for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
           "    case $word in\n      --) return ;;\n      ");
    print_command_names("|");
    puts(") command=${command:-$word} ;;\n    esac\n  done\n"
         "  case $previous in");
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_ROW_COUNT; option++)
        print_bash_value(option);
    puts("  esac");
    print_case(print_bash_option, "options");
    printf("  if [[ $current == -* ]]; then\n"
           "    mapfile -t COMPREPLY < <(compgen -W \"${options[*]}\" -- \"$current\")\n"
           "  elif [[ -z $command ]]; then\n"
           "    mapfile -t COMPREPLY < <(compgen -f -W '");
    print_command_names(" ");
    puts("' -- \"$current\")\n  fi\n}\ncomplete -o default -o filenames -F _loopscope loopscope");
}

static void print_zsh_option(const Option *option) {
    const char *joint = option->type == OPTION_OPTIONAL_PATH ? "=-" : option->value ? "=" : "";
    if (option->letter)
        printf("      {-%c,--%s%s}\"", option->letter, option->name, joint);
    else
        printf("      \"%s--%s%s", option->type == OPTION_LIST ? "*" : "", option->name, joint);
    printf("[%s]", option->help);
    if (option->value && option->type == OPTION_CHOICE) {
        printf(":%s:(", option->name);
        print_choices(option);
        putchar(')');
    } else if (option->value) {
        bool optional = option->type == OPTION_OPTIONAL_PATH;
        printf("%s:%s:%s", optional ? ":" : "", option->value,
               optional || option->type == OPTION_PATH ? "_files" : " ");
    }
    puts("\"");
}

void manual_print_zsh_completion(void) {
    printf("#compdef loopscope\n\n_loopscope() {\n  local command=${words[(r)(");
    print_command_names("|");
    puts(")]} state\n  local -a specs commands=(");
    for (const Command *command = COMMANDS + 1; command->name; command++)
        printf("    \"%s:%s\"\n", command->name, command->summary);
    puts("  )");
    print_case(print_zsh_option, "specs");
    puts("  _arguments -S $specs '1: :->first' '*:file:_files' && return\n"
         "  [[ $state == first ]] || return 1\n"
         "  _describe command commands\n  _files\n}\n\n_loopscope \"$@\"");
}
