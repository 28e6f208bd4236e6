# Links no CAF, so that it can run under the thread sanitizer.
troupe_add_tests(threads_test SOURCES threads.cpp channel.cpp
                 LIBRARIES troupe_policy troupe_queues Threads::Threads)
