cmake_minimum_required(VERSION 3.16)
project(consumer OBJC)
find_package(libobjc-rs REQUIRED)

add_executable(word-count "${EXAMPLE}")
target_compile_options(word-count PRIVATE -fobjc-arc -Wall -Wextra -Werror)
target_link_libraries(word-count PRIVATE libobjc-rs::foundation)
