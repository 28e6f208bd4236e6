# cmake -DCOMMAND=troupe -DVERSION=x.y.z -DOUTPUT=troupe.1 -P man_page.cmake
# Writes the man page from the command's own help, so that the two cannot differ.

# Appends the help of a command, and of those below it, to the page.
function(describe)
  execute_process(COMMAND ${COMMAND} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" text "${help}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" text "${text}")
  string(JOIN " " name troupe ${ARGN})
  file(APPEND ${OUTPUT} ".SS \"${name}\"\n.nf\n${text}.fi\n")
  if(help MATCHES "\n(Subcommands|SUBCOMMANDS):((\n  [^\n]*)+)")
    string(REGEX MATCHALL "\n  [a-z]+" subcommands "${CMAKE_MATCH_2}")
    foreach(subcommand IN LISTS subcommands)
      string(STRIP "${subcommand}" subcommand)
      describe(${ARGN} ${subcommand})
    endforeach()
  endif()
endfunction()

file(WRITE ${OUTPUT} ".TH TROUPE 1 \"\" \"troupe ${VERSION}\"
.SH NAME
troupe \\- fan work out over cores or machines
.SH SYNOPSIS
.B troupe
.IR COMMAND \" [\" OPTIONS \"] [\" FILE \"...]\"
.SH DESCRIPTION
Results go to standard output. Progress, notes and errors go to standard error.
")
describe()
file(APPEND ${OUTPUT} ".SH \"EXIT STATUS\"
0 on success, 1 on a failed job, 2 on wrong usage, 3 when
.B whois
left names unknown, and 130 on Ctrl\\-C.
")
