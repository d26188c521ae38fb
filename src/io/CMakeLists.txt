target_sources(weft PRIVATE
  entries.cpp
  fields.cpp
  gzip_source.cpp
  header.cpp
  limits.cpp
  lines.cpp
  output_file.cpp
  read.cpp
  source.cpp
  tar_source.cpp
  text.cpp
  write.cpp)
