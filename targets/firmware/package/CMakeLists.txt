cmake_minimum_required(VERSION 3.13)
project(mukummer VERSION @VERSION@ LANGUAGES C)

file(GLOB_RECURSE c_sources src/*.c)
file(GLOB_RECURSE assembly_sources src/*.S)

# The assembly selects itself by the CPU's flags, which many toolchain files give only for C.
set_source_files_properties(${assembly_sources} PROPERTIES
    LANGUAGE C COMPILE_OPTIONS "-xassembler-with-cpp")

add_library(mukummer STATIC ${c_sources} ${assembly_sources})
add_library(mukummer::mukummer ALIAS mukummer)
target_include_directories(mukummer PUBLIC src)
target_compile_options(mukummer PRIVATE -ffunction-sections -fdata-sections)

foreach(switch FAST TINY COUNTERMEASURES RANDOMISE_STEPS HARDENED PORTABLE RESERVE_R9)
    option(MUKUMMER_${switch} "Define MK_${switch}: see src/mukummer_config.h")
    if(MUKUMMER_${switch})
        target_compile_definitions(mukummer PUBLIC MK_${switch})
    endif()
endforeach()
