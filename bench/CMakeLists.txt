# Each contest is optimised by itself, as in a program of its own.
set(CMAKE_UNITY_BUILD OFF)

troupe_add_folders()
