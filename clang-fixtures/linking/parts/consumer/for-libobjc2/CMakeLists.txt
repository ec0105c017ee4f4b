# A project that was written for libobjc2.
find_package(libobjc 2.1 CONFIG REQUIRED)

foreach(library objc objc-static)
  get_target_property(headers ${library} INTERFACE_INCLUDE_DIRECTORIES)
  if(NOT EXISTS "${headers}/objc/runtime.h")
    message(FATAL_ERROR "${library} has no headers")
  endif()
  add_executable(${library}-program program.m)
  target_compile_options(${library}-program PRIVATE -fobjc-runtime=gnustep-2.0)
  target_link_libraries(${library}-program PRIVATE ${library})
endforeach()
