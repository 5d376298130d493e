# Helpers for run.js. They are built with the tests so that they cannot rot, but ctest runs none.
add_executable(bench_ring ring.c)
target_include_directories(bench_ring PRIVATE ..)
target_link_libraries(bench_ring PRIVATE trace PkgConfig::UV)
add_executable(bench_seek seek.c)
target_include_directories(bench_seek PRIVATE ..)
target_link_libraries(bench_seek PRIVATE run ui_view)
add_executable(bench_measure measure.c)
target_link_libraries(bench_measure PRIVATE PkgConfig::UV)
