if(CONFIG_MUKUMMER)
    get_filename_component(src ${CMAKE_CURRENT_LIST_DIR}/../src ABSOLUTE)

    zephyr_library_named(mukummer)
    zephyr_library_sources(${src}/mukummer.c ${src}/mukummer_asm.S)
    zephyr_include_directories(${src})

    foreach(switch FAST TINY COUNTERMEASURES RANDOMISE_STEPS UNCHECKED PORTABLE RESERVE_R9)
        zephyr_compile_definitions_ifdef(CONFIG_MUKUMMER_${switch} MK_${switch})
    endforeach()
endif()
