id: photos
families:
  - id: photo_crop
    description_terse: Crop a photo to a shape.
    variants:
      - name: crop_photo_square
        qualifier: square
        description: Crop a photo to a square around its subject, saving the image as a new file beside the original.
        parameters:
          file: {type: string, description: Photo file name}
        required: [file]
        query: Crop IMG_2041.jpg to a square.
        query_arguments: {file: IMG_2041.jpg}
        query_implied: Trim IMG_2041.jpg so that all four sides are the same length.
      - name: crop_photo_circle
        qualifier: circle
        description: Crop a photo to a circle. The image is saved as a new file with transparent corners, and the original is kept.
        parameters:
          file: {type: string, description: Photo file name}
        required: [file]
        query: Can you cut headshot.png into a circle?
        query_arguments: {file: headshot.png}
        query_implied: I need headshot.png round, like a coin.
      - name: crop_photo_panorama
        qualifier: panorama
        description: Crop a photo to a 3:1 panorama centered on the horizon, and save the image without touching the original file.
        parameters:
          file: {type: string, description: Photo file name}
        required: [file]
        query: Give coast.jpg a panorama crop.
        query_arguments: {file: coast.jpg}
        query_implied: Lose most of the sky and foreground in coast.jpg so it's one long, wide strip.
      - name: crop_photo_portrait
        qualifier: portrait
        description: Crop a photo to 9:16 portrait orientation, keeping the subject in frame. The original image file is left as it was.
        parameters:
          file: {type: string, description: Photo file name}
        required: [file]
        query: I want DSC_0877.jpg cropped to portrait.
        query_arguments: {file: DSC_0877.jpg}
        query_implied: Cut DSC_0877.jpg tall and narrow to fill my phone's lock screen.
  - id: photo_correction
    description_terse: Correct a flaw in a photo.
    variants:
      - name: correct_photo_exposure
        qualifier: exposure
        description: Correct the exposure of a photo, recovering shadows and highlights, and save the image next to the original file.
        parameters:
          file: {type: string, description: Photo file name}
        required: [file]
        query: Fix the exposure on IMG_5530.jpg.
        query_arguments: {file: IMG_5530.jpg}
        query_implied: IMG_5530.jpg came out so dark you can hardly see anyone. Can you rescue it?
      - name: correct_photo_blur
        qualifier: blur
        description: Correct blur in a photo by sharpening its edges. The original file stays, and a new image is saved.
        parameters:
          file: {type: string, description: Photo file name}
        required: [file]
        query: There's some blur in puppy.jpg, please clean it up.
        query_arguments: {file: puppy.jpg}
        query_implied: My hand shook when I took puppy.jpg and it's all fuzzy. Help?
      - name: correct_photo_tilt
        qualifier: tilt
        description: Correct the tilt of a photo by up to fifteen degrees, saving a straightened image alongside the original file.
        parameters:
          file: {type: string, description: Photo file name}
        required: [file]
        query: Take the tilt out of harbor.jpg.
        query_arguments: {file: harbor.jpg}
        query_implied: The sea looks like it's running downhill in harbor.jpg. Sort that out.
      - name: correct_photo_redeye
        qualifier: redeye
        description: Correct redeye on every face found in a photo, then save the image as a copy of the original file.
        parameters:
          file: {type: string, description: Photo file name}
        required: [file]
        query: redeye fix on reunion.jpg please
        query_arguments: {file: reunion.jpg}
        query_implied: The flash gave everyone in reunion.jpg glowing demon pupils. Make them look human.
  - id: photo_filter
    description_terse: Apply a filter to a photo.
    variants:
      - name: apply_sepia_filter
        qualifier: sepia
        description: Apply a sepia filter to a photo, toning the whole image, and save it apart from the original file.
        parameters:
          file: {type: string, description: Photo file name}
        required: [file]
        query: Apply sepia to wedding.jpg.
        query_arguments: {file: wedding.jpg}
        query_implied: Make wedding.jpg look brown and faded, as if it were taken in 1890.
      - name: apply_cartoon_filter
        qualifier: cartoon
        description: Apply a cartoon filter that redraws a photo in bold outlines and flat color. The original image file is kept.
        parameters:
          file: {type: string, description: Photo file name}
        required: [file]
        query: Run the cartoon filter over team.png.
        query_arguments: {file: team.png}
        query_implied: Turn everybody in team.png into characters from The Simpsons or a comic strip.
      - name: apply_watercolor_filter
        qualifier: watercolor
        description: Apply a watercolor filter to a photo, adding paper texture, and save the image as a new file.
        parameters:
          file: {type: string, description: Photo file name}
        required: [file]
        query: Could you give cottage.jpg the watercolor effect?
        query_arguments: {file: cottage.jpg}
        query_implied: I'd love cottage.jpg to look painted with a wet brush, in soft washes that bleed together.
      - name: apply_mosaic_filter
        qualifier: mosaic
        description: Apply a mosaic filter, which rebuilds a photo from small cells. The image is saved next to the original file.
        parameters:
          file: {type: string, description: Photo file name}
        required: [file]
        query: Let's try the mosaic look on peacock.jpg.
        query_arguments: {file: peacock.jpg}
        query_implied: Make peacock.jpg look like a Roman villa floor, all tiny tiles.
  - id: photo_gift
    description_terse: Order a gift printed with a photo.
    variants:
      - name: order_photo_mug
        qualifier: mug
        description: Order a ceramic mug printed with a photo. The image file wraps around the gift, which ships to the saved address.
        parameters:
          file: {type: string, description: Photo file name}
        required: [file]
        query: Order a mug with grandkids.jpg on it.
        query_arguments: {file: grandkids.jpg}
        query_implied: Get grandkids.jpg put on something Grandpa can drink his coffee from.
      - name: order_photo_puzzle
        qualifier: puzzle
        description: Order a photo printed as a puzzle. The gift ships to the saved address with the image file shown on its box.
        parameters:
          file: {type: string, description: Photo file name}
        required: [file]
        query: I'd like venice.jpg made into a puzzle.
        query_arguments: {file: venice.jpg}
        query_implied: Have venice.jpg cut into a thousand interlocking pieces for us to put together over the holidays.
      - name: order_photo_magnet
        qualifier: magnet
        description: Order a small magnet printed from a photo's image file, and ship the gift to the saved address.
        parameters:
          file: {type: string, description: Photo file name}
        required: [file]
        query: One magnet of baby.jpg, please.
        query_arguments: {file: baby.jpg}
        query_implied: I want a little baby.jpg keepsake that sticks to the fridge door by itself.
      - name: order_photo_blanket
        qualifier: blanket
        description: Order a fleece blanket printed edge to edge with a photo. The gift needs an image file of at least eight megapixels.
        parameters:
          file: {type: string, description: Photo file name}
        required: [file]
        query: Can I get whiskers.jpg printed on a blanket?
        query_arguments: {file: whiskers.jpg}
        query_implied: Put whiskers.jpg on something Mom can curl up under on the sofa.
