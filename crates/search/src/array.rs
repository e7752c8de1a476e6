/// A large array, made on the heap. Unlike a `Vec`'s, its length lets the compiler drop bounds checks.
pub fn boxed_array<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().ok().expect("the length is the array's")
}
