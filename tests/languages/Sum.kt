fun depth(left: Int): Int = if (left == 0) 0 else depth(left - 1) + 1

fun main() {
    val (a, b) = readLine()!!.split(" ").map { it.toInt() }
    println(when (a) {
        1 -> depth(b)
        2 -> IntArray(b)[a]
        3 -> List(b) { ByteArray(1 shl 20) }.size
        else -> a + b
    })
}
