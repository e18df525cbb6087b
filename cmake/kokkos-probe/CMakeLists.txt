# Tells scripts/setup which Kokkos the real build would find.
cmake_minimum_required(VERSION 3.22)
project(KokkosProbe LANGUAGES CXX)
include(../GlindaKokkos.cmake)
