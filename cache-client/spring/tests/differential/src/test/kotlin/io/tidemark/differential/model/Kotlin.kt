package io.tidemark.differential.model

import java.io.Serializable

data class Basket(val id: Int, val items: MutableList<String>, val note: String? = null) : Serializable

/** As most are written: not `Serializable`, with defaults and read-only collections. */
data class Recipe(
    val id: Int,
    val steps: List<String>,
    val hints: List<String> = emptyList(),
    val amounts: Map<String, Long> = emptyMap(),
    val serves: Int = 4,
)

data class Article(val id: Int, val text: String) : Serializable {
    var views = 0
    val words by lazy { text.split(" ") }
}

@JvmInline value class Cents(val amount: Long)

sealed class Delivery : Serializable {
    data class Courier(val price: Cents, val window: Pair<Int, Int>) : Delivery()

    object Pickup : Delivery() {
        private fun readResolve(): Any = Pickup
    }
}

data class Filter(val text: String, val brands: List<String>)

/** Builds values with Kotlin's own collections and defaults, which Java cannot. */
object Kotlin {
    @JvmStatic fun basket(id: Int) = Basket(id, mutableListOf("tea", "cake"))

    @JvmStatic fun recipe(id: Int) = Recipe(id, listOf("boil", "pour"), amounts = mapOf("tea" to 2L), serves = 2)

    @JvmStatic fun deliveries(id: Int) = listOf(Delivery.Courier(Cents(id.toLong()), 9 to 12), Delivery.Pickup)

    @JvmStatic fun built(id: Int) = buildList { add("item $id") }
}
