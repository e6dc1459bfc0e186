cmake_minimum_required(VERSION 3.13)
project(mukummer VERSION @VERSION@ LANGUAGES C)

# The assembly selects itself by the CPU's flags, which many toolchain files give only for C.
set_source_files_properties(src/mukummer_asm.S PROPERTIES
    LANGUAGE C COMPILE_OPTIONS "-xassembler-with-cpp")

add_library(mukummer STATIC src/mukummer.c src/mukummer_asm.S)
add_library(mukummer::mukummer ALIAS mukummer)
target_include_directories(mukummer PUBLIC src)
target_compile_options(mukummer PRIVATE -ffunction-sections -fdata-sections)
# The library is one object, so only this lets the linker drop the functions that are not called.
target_link_options(mukummer INTERFACE $<IF:$<PLATFORM_ID:Darwin>,LINKER:-dead_strip,LINKER:--gc-sections>)

foreach(switch FAST TINY COUNTERMEASURES RANDOMISE_STEPS UNCHECKED PORTABLE RESERVE_R9)
    option(MUKUMMER_${switch} "Define MK_${switch}: see src/mukummer_config.h")
    if(MUKUMMER_${switch})
        target_compile_definitions(mukummer PUBLIC MK_${switch})
    endif()
endforeach()
