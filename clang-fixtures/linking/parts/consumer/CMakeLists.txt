# A project outside the checkout. TOUR is the path of examples/tour.m.
cmake_minimum_required(VERSION 3.16)
project(consumer OBJC)
find_package(libobjc-rs 0.1 REQUIRED)

function(add_tour name abi library)
  add_executable(${name} "${TOUR}")
  target_compile_options(${name} PRIVATE -fobjc-runtime=${abi} -fobjc-arc -fblocks)
  target_link_libraries(${name} PRIVATE libobjc-rs::${library} ${ARGN})
endfunction()

add_tour(cmake-shared macosx-10.15 nsobject)
add_tour(cmake-inline gnustep-2.0 nsobject libobjc-rs::inline)
add_tour(cmake-static gnustep-2.0 nsobject-static -static)
add_tour(cmake-inline-static gnustep-2.0 nsobject-static libobjc-rs::inline-static -static)
add_subdirectory(for-libobjc2)
