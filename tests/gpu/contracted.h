/* Included before the CUDA kernels, this lets nvcc fuse the orbit map's products with its sums. */
#define OC_MUL(a, b) ((a) * (b))
