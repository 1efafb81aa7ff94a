title: Benchmark
