if(TROUPE_APPS)
  troupe_add_folders()
endif()
