truewarp-profile 1
device NVIDIA H100 80GB HBM3, 132 multiprocessors
build 0.1.0-638fcc85

capability                 90
multiprocessors            132
schedulers                 4
registers                  65536
shared_bytes               228352
cache_bytes                52428800
double_cost                1
hertz                      1980000000
issue_cycles               2.018
latency_cycles             4.062
memory_cycles              729.1
memory_bytes_per_second    2.992e+12
bus_bytes_per_second       3.857e+10
unstaged_bytes_per_second  8.081e+09
launch_seconds             9.549e-06
queue_seconds              3.832e-06
start_seconds              0.126

# Measured over predicted time, for predictions of 1 us, 10 us ... 100 ms.

operation scan 1
cuda-naive                       1.000 0.927 1.168 1.515 1.034 1.000
cuda-work-efficient              1.000 0.827 1.699 2.687 1.051 1.000
cuda-single-pass                 1.000 0.912 1.106 1.054 1.034 1.000
cuda-single-pass:kib=8           1.000 1.000 1.003 0.998 1.000 1.000
cuda-single-pass:kib=32          1.000 1.007 0.977 0.837 1.000 1.000

end
