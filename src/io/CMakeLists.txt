target_sources(weft PRIVATE
  column.cpp
  entries.cpp
  fields.cpp
  header.cpp
  limits.cpp
  lines.cpp
  output_file.cpp
  parallel.cpp
  read.cpp
  signatures.cpp
  source.cpp
  text.cpp
  write.cpp)

if(WEFT_ENABLE_LIBARCHIVE)
  target_sources(weft PRIVATE archive.cpp archive_reader.cpp)
  target_link_libraries(weft PRIVATE LibArchive::LibArchive)
else()
  target_sources(weft PRIVATE no_archive.cpp)
endif()
