# For Doxygen: a header's first comment describes the file, and each comment of the C header
# describes what follows it, or the line that it ends.
1,/^#/s,^//( |$),/// ,
1s,^/// ,/// @file\n/// ,
1s,^/\* ,/** @file\n * ,
/NOLINT|----/!s,^( *)/\* ,\1/** ,
/^ *[A-Z_]+ = [0-9]+\, \/\* /s,/\* ,/**< ,
