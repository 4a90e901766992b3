id: cooking
families:
  - id: recipe_search
    description_terse: Find recipes from one cuisine that use an ingredient.
    variants:
      - name: find_italian_recipes
        qualifier: italian
        description: Find Italian recipes in the cookbook that are built around an ingredient, with the best-rated dish first.
        parameters:
          ingredient: {type: string, description: Main ingredient}
        required: [ingredient]
        query: Find me Italian recipes with eggplant.
        query_arguments: {ingredient: eggplant}
        query_implied: I have zucchini and want to make something a nonna in Naples would serve.
      - name: find_mexican_recipes
        qualifier: mexican
        description: Find the cookbook's Mexican recipes for an ingredient. Each dish comes with a rating and its chili level.
        parameters:
          ingredient: {type: string, description: Main ingredient}
        required: [ingredient]
        query: Any good Mexican dishes using pork shoulder?
        query_arguments: {ingredient: pork shoulder}
        query_implied: What can I make with shrimp that would taste like our trip to Oaxaca?
      - name: find_japanese_recipes
        qualifier: japanese
        description: Find Japanese recipes that feature an ingredient, ranked by how the cookbook's readers rated each dish.
        parameters:
          ingredient: {type: string, description: Main ingredient}
        required: [ingredient]
        query: I've got mackerel and I'm in the mood for Japanese.
        query_arguments: {ingredient: mackerel}
        query_implied: Give me ideas for chicken thighs like you'd get at an izakaya in Osaka.
      - name: find_indian_recipes
        qualifier: indian
        description: Find Indian recipes for an ingredient across the cookbook's regional chapters, listing each dish with its rating.
        parameters:
          ingredient: {type: string, description: Main ingredient}
        required: [ingredient]
        query: indian recipes with cauliflower
        query_arguments: {ingredient: cauliflower}
        query_implied: My in-laws are coming from Mumbai for Diwali. What can I cook with potatoes to remind them of home?
  - id: recipe_adaptation
    description_terse: Adapt a recipe to leave out one kind of ingredient.
    variants:
      - name: adapt_recipe_without_gluten
        qualifier: gluten
        description: Adapt a cookbook recipe to be free of gluten, swapping each affected ingredient and adjusting the quantities for the dish.
        parameters:
          recipe: {type: string, description: Recipe title}
        required: [recipe]
        query: Make the Lemon Drizzle Cake recipe work without gluten.
        query_arguments: {recipe: Lemon Drizzle Cake}
        query_implied: My niece has celiac disease. How should I change the Chicken Pot Pie for her?
      - name: adapt_recipe_without_dairy
        qualifier: dairy
        description: Adapt a recipe from the cookbook so that the dish has no dairy, with a plant-based swap for each such ingredient.
        parameters:
          recipe: {type: string, description: Recipe title}
        required: [recipe]
        query: Can you take the dairy out of the Mushroom Stroganoff?
        query_arguments: {recipe: Mushroom Stroganoff}
        query_implied: Rework the Potato Gratin for a guest who is lactose intolerant.
      - name: adapt_recipe_without_nuts
        qualifier: nuts
        description: Adapt a cookbook recipe to leave out nuts. Seeds are swapped in wherever the dish needs that ingredient's texture.
        parameters:
          recipe: {type: string, description: Recipe title}
        required: [recipe]
        query: I need a version of Carrot Cake with no nuts.
        query_arguments: {recipe: Carrot Cake}
        query_implied: Sam is allergic to almonds, cashews and pecans. Fix the Maple Granola so he can have some.
      - name: adapt_recipe_without_alcohol
        qualifier: alcohol
        description: Adapt a recipe in the cookbook to use no alcohol, swapping the ingredient for stock or juice to suit the dish.
        parameters:
          recipe: {type: string, description: Recipe title}
        required: [recipe]
        query: How do I do the Tiramisu without alcohol?
        query_arguments: {recipe: Tiramisu}
        query_implied: My brother is two years sober, so the Beef Bourguignon has to change. Rewrite it for me.
  - id: cooking_time
    description_terse: Get the cooking time for an ingredient.
    variants:
      - name: get_boiling_minutes
        qualifier: boiling
        description: Get the cookbook's boiling time for an ingredient, in minutes, with a test for when it is done.
        parameters:
          ingredient: {type: string, description: What is being cooked}
        required: [ingredient]
        query: What's the boiling time for quail eggs?
        query_arguments: {ingredient: quail eggs}
        query_implied: I've just dropped new potatoes into a pot of bubbling salted water. How long do they need?
      - name: get_roasting_minutes
        qualifier: roasting
        description: Get the minutes of roasting that an ingredient needs until done, and the temperature that the cookbook recommends.
        parameters:
          ingredient: {type: string, description: What is being cooked}
        required: [ingredient]
        query: How long does roasting a butternut squash take?
        query_arguments: {ingredient: butternut squash}
        query_implied: The parsnips are tossed in oil on a tray and going into the oven. When do I take them out?
      - name: get_steaming_minutes
        qualifier: steaming
        description: Get the steaming time in minutes for an ingredient. The cookbook assumes a single layer, covered until done.
        parameters:
          ingredient: {type: string, description: What is being cooked}
        required: [ingredient]
        query: Steaming time for broccoli, please.
        query_arguments: {ingredient: broccoli}
        query_implied: How long should bok choy sit in the bamboo basket over my wok?
      - name: get_grilling_minutes
        qualifier: grilling
        description: Get the minutes per side that the cookbook gives for grilling an ingredient over direct heat until done.
        parameters:
          ingredient: {type: string, description: What is being cooked}
        required: [ingredient]
        query: I'm grilling swordfish steaks. How many minutes?
        query_arguments: {ingredient: swordfish steaks}
        query_implied: The charcoal's glowing on the Weber. How long for lamb chops?
  - id: recipe_nutrition
    description_terse: Count one nutrient in a serving of a recipe.
    variants:
      - name: count_recipe_protein
        qualifier: protein
        description: Count the grams of protein in one serving of a cookbook recipe, showing what each ingredient adds to the dish.
        parameters:
          recipe: {type: string, description: Recipe title}
        required: [recipe]
        query: How much protein is in the Lentil Soup?
        query_arguments: {recipe: Lentil Soup}
        query_implied: I'm trying to build muscle. How many grams of the stuff in whey shakes would I get from a portion of Turkey Chili?
      - name: count_recipe_sodium
        qualifier: sodium
        description: Count the sodium in a cookbook recipe, in milligrams per serving of the dish, ingredient by ingredient.
        parameters:
          recipe: {type: string, description: Recipe title}
        required: [recipe]
        query: Give me the sodium per serving for Miso Ramen.
        query_arguments: {recipe: Miso Ramen}
        query_implied: I have high blood pressure. How salty is a bowl of the French Onion Soup, in numbers?
      - name: count_recipe_fiber
        qualifier: fiber
        description: Count the dietary fiber per serving of a recipe. The cookbook sums the grams from every ingredient in the dish.
        parameters:
          recipe: {type: string, description: Recipe title}
        required: [recipe]
        query: Does the Three Bean Salad have much fiber?
        query_arguments: {recipe: Three Bean Salad}
        query_implied: I've been told to eat more roughage. How much would I get from the Bran Muffins?
      - name: count_recipe_caffeine
        qualifier: caffeine
        description: Count the milligrams of caffeine in a serving of a cookbook recipe, and name the ingredient that brings it to the dish.
        parameters:
          recipe: {type: string, description: Recipe title}
        required: [recipe]
        query: What's the caffeine content of the Matcha Cheesecake?
        query_arguments: {recipe: Matcha Cheesecake}
        query_implied: Is there enough of a buzz in one Espresso Mousse to keep me awake all night?
